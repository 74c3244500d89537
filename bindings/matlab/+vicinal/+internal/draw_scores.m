function draw_scores(ax, embedding)
    [histories, steps] = size(embedding.scores);
    colours = lines(steps);
    curves = arrayfun(@(step) {line(1:histories, embedding.scores(:, step), 'Marker', '.', ...
                                    'Color', colours(step, :), 'Parent', ax)}, 1:steps);
    line(embedding.history, embedding.scores(embedding.history, embedding.step), 'Marker', 'o', ...
         'MarkerSize', 12, 'Color', 'k', 'Parent', ax);
    legend([curves{:}], arrayfun(@(step) {sprintf('step %d', step)}, 1:steps));
    set(ax, 'XTick', 1:histories);
    xlabel(ax, 'history (samples)');
    ylabel(ax, ['score by ', embedding.options.criterion]);
end
