function result = total_correlation(x, varargin)
    % VICINAL.TOTAL_CORRELATION  Estimate the total correlation of some columns.
    %
    %   RESULT = vicinal.total_correlation(X, NAME, VALUE, ...) takes each column of X for a
    %   variable. It is the sum of their entropies, less their joint entropy. RESULT.estimates is in
    %   nats.
    %
    %   vicinal.options('tc') lists the options, with their defaults.
    %
    %   Example:
    %       x = randn(2000, 3) + randn(2000, 1);
    %       vicinal.show(vicinal.total_correlation(x))
    result = vicinal.internal.run_command('tc', 'x', x, varargin{:});
end
