function release()
    % VICINAL.RELEASE  Free the devices, their memory and the compiled kernels.
    %
    %   They are kept between calls, also after clear all, so that only the first call of each shape
    %   compiles. The next call begins anew.
    %
    %   Example:
    %       vicinal.release
    vicinal.internal.gateway();
end
