function result = entropy(x, varargin)
    % VICINAL.ENTROPY  Estimate a differential entropy.
    %
    %   RESULT = vicinal.entropy(X, NAME, VALUE, ...) is Kozachenko and Leonenko's estimate, in the
    %   data's own units. RESULT.estimates is in nats.
    %
    %   vicinal.options('entropy') lists the options, with their defaults.
    %
    %   Example:
    %       vicinal.show(vicinal.entropy(randn(2000, 2)))
    result = vicinal.internal.run_command('entropy', 'x', x, varargin{:});
end
