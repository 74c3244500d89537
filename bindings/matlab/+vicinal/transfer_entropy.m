function result = transfer_entropy(source, target, varargin)
    % VICINAL.TRANSFER_ENTROPY  Estimate a transfer entropy.
    %
    %   RESULT = vicinal.transfer_entropy(SOURCE, TARGET, NAME, VALUE, ...) estimates what the past
    %   of SOURCE tells of TARGET, beyond the past of TARGET itself and of the series in the columns
    %   of 'conditional'. RESULT.estimates is in nats. With 'surrogates', N it is tested, and
    %   RESULT.p_values has the p-value.
    %
    %   vicinal.options('te') lists the options, with their defaults.
    %
    %   Example:
    %       source = randn(2000, 1);
    %       target = circshift(source, 2) + randn(2000, 1);
    %       vicinal.show(vicinal.transfer_entropy(source, target, 'delay', 2))
    %
    %   See also vicinal.pairwise, vicinal.infer_network, vicinal.choose_embedding.
    result = vicinal.internal.run_command('te', 'source', source, 'target', target, varargin{:});
end
