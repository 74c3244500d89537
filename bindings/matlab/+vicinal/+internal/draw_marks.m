function draw_marks(ax, x, y, colour)
    % Dots for what is significant. With gnuplot, a line without points would spoil all later ones.
    if ~isempty(x)
        line(x, y, 'LineStyle', 'none', 'Marker', '.', 'MarkerSize', 18, 'Color', colour, ...
             'Tag', 'significant', 'Parent', ax);
    end
end
