function print_table(columns)
    % Prints a struct of equally long columns. A row of a matrix is one cell.
    lines = '';
    for name = fieldnames(columns)'
        cells = columns.(name{1});
        if ~iscell(cells)
            cells = num2cell(cells, 2);
        end
        texts = char([name; cellfun(@as_text, cells(:), 'UniformOutput', false)]);
        lines = [lines, repmat(' ', size(texts, 1), 2), texts]; %#ok<AGROW>
    end
    lines = cellstr(lines);
    fprintf('%s\n', lines{:});
end

function text = as_text(value)
    text = value;
    if ~ischar(value)
        format = '%.4g ';
        if all(value == round(value))
            format = '%d ';
        end
        text = deblank(sprintf(format, value));
    end
end
