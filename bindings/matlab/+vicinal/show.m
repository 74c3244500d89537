function show(result)
    % VICINAL.SHOW  Print a result as a table.
    %
    %   vicinal.show(RESULT) prints a line for each link, pair, window or estimate, with the
    %   channels by their names.
    %
    %   Example:
    %       vicinal.show(vicinal.pairwise(randn(500, 3)))
    %
    %   See also vicinal.plot.
    if isfield(result, 'table')
        columns = result.table;
        for name = intersect({'source', 'target'}, fieldnames(columns)')
            columns.(name{1}) = result.channels(columns.(name{1}));
        end
    else
        shown = {'estimates', 'p_values', 'counts', 'kth_distances', 'distances', 'indices'};
        if isfield(result, 'offsets')
            result.query = repelem((1:numel(result.offsets) - 1)', diff(result.offsets), 1);
        end
        columns = rmfield(result, setdiff(fieldnames(result), [shown, {'query'}]));
    end
    vicinal.internal.print_table(columns);
    if isfield(result, 'untested') && any(result.untested(:))
        fprintf('%d pairs are untested; the field untested marks them.\n', nnz(result.untested));
    end
end
