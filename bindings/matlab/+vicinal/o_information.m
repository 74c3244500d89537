function result = o_information(x, varargin)
    % VICINAL.O_INFORMATION  Estimate the O-information of some columns.
    %
    %   RESULT = vicinal.o_information(X, NAME, VALUE, ...) takes each column of X for a variable.
    %   It is positive where redundancy prevails, and negative where synergy does. RESULT.estimates
    %   is in nats.
    %
    %   vicinal.options('oinfo') lists the options, with their defaults.
    %
    %   Example:
    %       x = randn(2000, 3) + randn(2000, 1);
    %       vicinal.show(vicinal.o_information(x))
    result = vicinal.internal.run_command('oinfo', 'x', x, varargin{:});
end
