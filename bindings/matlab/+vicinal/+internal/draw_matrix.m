function draw_matrix(ax, result)
    % A cell has a link's strength, or a scan's largest estimate and a dot if it is significant.
    count = numel(result.channels);
    is_scan = strcmp(result.kind, 'pairwise');
    if is_scan
        estimates = max(result.estimates, [], 3);
    else
        links = result.table;
        estimates = accumarray([links.source, links.target], links.estimate, [count, count]);
        % The table has a link without a direction only once.
        estimates = estimates + estimates' .* (result.adjacency & estimates == 0);
    end
    imagesc(ax, max(estimates, 0));
    colormap(ax, interp1([0; 1], [1, 1, 1; 0.1, 0.45, 0.75], linspace(0, 1, 64)'));
    heading = vicinal.internal.measure_label(result);
    if is_scan && ~isempty(result.adjacency)
        [sources, targets] = find(result.adjacency);
        vicinal.internal.draw_marks(ax, targets, sources, 'k');
        heading = [heading, '; dots: significant'];
    end
    ticks = 1:ceil(count / 32):count;
    set(ax, 'XTick', ticks, 'XTickLabel', result.channels(ticks), 'YTick', ticks, ...
        'YTickLabel', result.channels(ticks), 'TickLabelInterpreter', 'none', ...
        'XTickLabelRotation', 90 * (numel(char(result.channels)) > 40));
    xlabel(ax, 'target');
    ylabel(ax, 'source');
    title(ax, heading);
    colorbar(ax);
end
