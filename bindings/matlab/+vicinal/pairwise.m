function result = pairwise(data, varargin)
    % VICINAL.PAIRWISE  Estimate every pair of channels at every delay.
    %
    %   RESULT = vicinal.pairwise(DATA, NAME, VALUE, ...) gives RESULT.estimates(source, target,
    %   delay) in nats, and RESULT.best_delays(source, target). With 'surrogates' it also has
    %   p_values and adjacency. RESULT.table has a row for each pair.
    %
    %   vicinal.options('pairwise') lists the options, with their defaults.
    %
    %   Example:
    %       data = randn(1000, 3);
    %       data(3:end, 2) = data(3:end, 2) + data(1:end - 2, 1);
    %       scan = vicinal.pairwise(data, 'delays', 1:4, 'surrogates', 'auto');
    %       vicinal.plot(scan)
    %
    %   See also vicinal.infer_network.
    result = vicinal.internal.run_command('pairwise', 'data', data, varargin{:});
end
