function draw_comparison(ax, comparison)
    % Each link is a row, with its difference before the band of its null distribution.
    rows = (1:numel(comparison.differences))';
    for row = rows'
        line([comparison.null_lows(row), comparison.null_highs(row)], [row, row], ...
             'Color', [0.85, 0.85, 0.85], 'LineWidth', 6, 'Parent', ax);
    end
    colour = [0, 0.35, 0.65];
    marked = comparison.significant;
    line(comparison.differences, rows, 'LineStyle', 'none', 'Marker', 'o', 'Color', colour, ...
         'Parent', ax);
    vicinal.internal.draw_marks(ax, comparison.differences(marked), rows(marked), colour);
    set(ax, 'YTick', rows, 'YTickLabel', vicinal.internal.link_labels(comparison), ...
        'YDir', 'reverse', 'YLim', [0.5, rows(end) + 0.5], 'TickLabelInterpreter', 'none');
    xlabel(ax, ['difference in ', vicinal.internal.measure_label(comparison)]);
    title(ax, 'filled: significant; grey: the null');
end
