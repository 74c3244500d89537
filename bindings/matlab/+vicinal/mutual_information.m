function result = mutual_information(x, y, varargin)
    % VICINAL.MUTUAL_INFORMATION  Estimate a mutual information.
    %
    %   RESULT = vicinal.mutual_information(X, Y, NAME, VALUE, ...) estimates I(X;Y), or with 'z', Z
    %   the conditional I(X;Y|Z). Each has one sample a row; help vicinal.Contents has the forms of
    %   data. RESULT.estimates is in nats. With 'surrogates', N it is tested, and RESULT.p_values
    %   has the p-value.
    %
    %   vicinal.options('mi') lists the options, with their defaults.
    %
    %   Example:
    %       x = randn(2000, 1);
    %       y = x + randn(2000, 1);
    %       vicinal.show(vicinal.mutual_information(x, y, 'surrogates', 99))
    %
    %   See also vicinal.transfer_entropy.
    result = vicinal.internal.run_command('mi', 'x', x, 'y', y, varargin{:});
end
