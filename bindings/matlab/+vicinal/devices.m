function result = devices()
    % VICINAL.DEVICES  List the OpenCL devices, best first.
    %
    %   vicinal.devices prints them, with any problem of the drivers, and RESULT = vicinal.devices
    %   returns them. The option 'device' takes a text of the first column, 'cpu', 'gpu' or part of
    %   a name.
    %
    %   Example:
    %       vicinal.devices
    result = vicinal.internal.call_library('devices');
    if nargout == 0
        vicinal.internal.print_table(result.table);
        fprintf('%s', result.notes);
        clear result;
    end
end
