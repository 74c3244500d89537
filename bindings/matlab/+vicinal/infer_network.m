function result = infer_network(data, varargin)
    % VICINAL.INFER_NETWORK  Infer which channel drives which, and at what lags.
    %
    %   RESULT = vicinal.infer_network(DATA, NAME, VALUE, ...) takes samples x channels, or any form
    %   of data in help vicinal.Contents. Its matrices are (source, target).
    %
    %     adjacency   true for a link, after the correction
    %     p_values    of every pair, before the correction
    %     strengths   of every pair, in nats
    %     untested    true for a pair that has no valid test
    %     table       the links: source, target, lags, estimate and p_value
    %     channels    the names
    %
    %   With 'checkpoint', FILE the same call resumes after an interruption.
    %
    %   vicinal.options('network') lists the options, with their defaults.
    %
    %   Example:
    %       data = randn(1000, 3);
    %       data(3:end, 2) = data(3:end, 2) + data(1:end - 2, 1);
    %       network = vicinal.infer_network(data, 'max_lag', 3, 'names', {'Fz', 'Cz', 'Pz'});
    %       vicinal.show(network)
    %       vicinal.plot(network)
    %
    %   See also vicinal.pairwise, vicinal.plot, vicinal.save_result.
    result = vicinal.internal.run_command('network', 'data', data, varargin{:});
end
