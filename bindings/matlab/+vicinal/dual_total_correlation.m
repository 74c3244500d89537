function result = dual_total_correlation(x, varargin)
    % VICINAL.DUAL_TOTAL_CORRELATION  Estimate the dual total correlation of some columns.
    %
    %   RESULT = vicinal.dual_total_correlation(X, NAME, VALUE, ...) takes each column of X for a
    %   variable. It is their joint entropy, less what each has given all others. RESULT.estimates
    %   is in nats.
    %
    %   vicinal.options('dtc') lists the options, with their defaults.
    %
    %   Example:
    %       x = randn(2000, 3) + randn(2000, 1);
    %       vicinal.show(vicinal.dual_total_correlation(x))
    result = vicinal.internal.run_command('dtc', 'x', x, varargin{:});
end
