function result = call_library(varargin)
    % Calls the gateway, and raises its failure as an error.
    [result, status, message] = vicinal.internal.gateway(varargin{:});
    if ~strcmp(status, 'ok')
        error(['vicinal:' status], '%s', message);
    end
    if isfield(result, 'kind') && strcmp(result.kind, 'network')
        pairs = [result.table.source, result.table.target];
        if isfield(result.table, 'directed')
            pairs = [pairs; fliplr(pairs(~result.table.directed, :))];
        end
        result.adjacency = accumarray(pairs, 1, numel(result.channels) * [1, 1]) > 0;
    end
end
