function draw_course(ax, course)
    % The strongest links are named and coloured, significant ones first, and the rest are grey.
    times = course.times';
    xlabel(ax, 'time (samples)');
    if isfield(course, 'seconds')
        times = course.seconds';
        xlabel(ax, 'time (s)');
    end
    [~, order] = sortrows([-any(course.significant, 2), -max(course.estimates, [], 2)]);
    named = order(1:min(end, 7))';
    colours = lines(numel(named));
    band = [min(course.null_lows, [], 1), fliplr(max(course.null_highs, [], 1))];
    drawn = {patch([times, fliplr(times)], band, [0.9, 0.9, 0.9], 'EdgeColor', 'none', ...
                   'Parent', ax)};
    for link = setdiff(order', named)
        line(times, course.estimates(link, :), 'Color', [0.7, 0.7, 0.7], 'Parent', ax);
    end
    for i = 1:numel(named)
        estimates = course.estimates(named(i), :);
        marked = course.significant(named(i), :);
        drawn{i + 1} = line(times, estimates, 'LineWidth', 1.5, 'Color', colours(i, :), ...
                            'Parent', ax);
        vicinal.internal.draw_marks(ax, times(marked), estimates(marked), colours(i, :));
    end
    labels = vicinal.internal.link_labels(course);
    set(legend([drawn{:}], [{'surrogates'}; labels(named)], 'Location', 'northeastoutside'), ...
        'Interpreter', 'none');
    ylabel(ax, vicinal.internal.measure_label(course));
    title(ax, 'dots: significant windows');
end
