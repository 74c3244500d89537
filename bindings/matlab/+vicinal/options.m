function options(command)
    % VICINAL.OPTIONS  List the options of a function.
    %
    %   vicinal.options(COMMAND) prints each with its meaning and its default. The help of each
    %   function names its command.
    %
    %   Example:
    %       vicinal.options('te')
    catalogue = vicinal.internal.call_library('options');
    listed = catalogue.table;
    rows = strcmp(listed.command, validatestring(command, unique(listed.command)));
    vicinal.internal.print_table(structfun(@(column) column(rows), rmfield(listed, 'command'), ...
                                           'UniformOutput', false));
end
