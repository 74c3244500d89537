function result = run_command(command, varargin)
    % Runs a command on pairs of names and values, which may end with a struct of further options,
    % and issues its warnings.
    pairs = varargin;
    if mod(numel(pairs), 2) == 1 && isstruct(pairs{end}) && isscalar(pairs{end})
        further = [fieldnames(pairs{end}), struct2cell(pairs{end})]';
        pairs = [pairs(1:end - 1), further(:)'];
    end
    for i = 2:2:numel(pairs)
        pairs{i} = as_argument(command, pairs{i - 1}, pairs{i});
    end
    result = vicinal.internal.call_library(command, pairs{:});
    for found = result.warnings'
        warning(['vicinal:' found{1}.name], '%s', found{1}.message);
    end
end

function value = as_argument(command, name, value)
    % An array becomes the library's record, and an option stays as it is. In a search, one row is
    % one point, and so is not transposed.
    is_named = @(varargin) any(strcmp(name, varargin));
    if is_named('queries', 'z', 'conditional') && isequal(size(value), [0, 0])
        value = [];
    elseif is_named('checkpoint')
        value = vicinal.internal.expand_home(value);
    elseif is_named('points', 'radii', 'queries')
        value = struct('data', {value});
    elseif is_named('a', 'b') && strcmp(command, 'group') && ~isnumeric(value)
        if isstruct(value)
            value = num2cell(value);
        end
        value = cellfun(@vicinal.internal.as_recording, value(:), 'UniformOutput', false);
    elseif is_named('x', 'y', 'z', 'source', 'target', 'series', 'data', 'a', 'b') || ...
            (is_named('conditional') && strcmp(command, 'te'))
        value = vicinal.internal.as_recording(value);
    end
end
