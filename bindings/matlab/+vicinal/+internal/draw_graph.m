function draw_graph(ax, network)
    % The channels lie round a circle, clockwise from the top. Points are complex numbers.
    count = numel(network.channels);
    nodes = 1i * exp(-2i * pi * (0:count - 1) / count);
    radius = min(0.07, 1.5 / count);
    outline = radius * exp(2i * pi * (0:31) / 32);
    for i = 1:count
        patch(real(nodes(i) + outline), imag(nodes(i) + outline), [0.9, 0.9, 0.9], 'Parent', ax);
        sides = {'right', 'center', 'left'};
        write(ax, nodes(i) * (1 + radius + 0.08), network.channels{i}, ...
              'HorizontalAlignment', sides{2 + sign(round(10 * real(nodes(i))))});
    end
    links = network.table;
    widths = 0.8 + 2.4 * max(links.estimate, 0) / max([links.estimate; eps]);
    colour = [0, 0.35, 0.65];
    for i = 1:numel(links.source)
        curve = arc_between(nodes(links.source(i)), nodes(links.target(i)), 1.2 * radius);
        if ~isfield(links, 'directed') || links.directed(i)
            tip = curve(end);
            curve = curve(abs(curve - tip) > 0.09);
            head = [tip, curve(end) + 0.4i * (tip - curve(end)) * [1, -1]];
            patch(real(head), imag(head), colour, 'EdgeColor', colour, 'Parent', ax, 'Tag', 'head');
        end
        line(real(curve), imag(curve), 'Color', colour, 'LineWidth', widths(i), 'Parent', ax);
        at = round(0.6 * numel(curve));
        write(ax, curve(at) + 0.08i * sign(curve(at + 1) - curve(at)), ...
              deblank(sprintf('%d ', links.lags{i})), 'HorizontalAlignment', 'center');
    end
    set(ax, 'XLim', [-1.4, 1.4], 'YLim', [-1.35, 1.25], 'DataAspectRatio', [1, 1, 1], ...
        'Visible', 'off');
    write(ax, -1.32i, 'numbers: lags in samples; width: strength', 'HorizontalAlignment', 'center');
end

function curve = arc_between(from, to, gap)
    % It bends to its left, so that two opposite arrows lie apart.
    along = linspace(0, 1, 200);
    curve = from + (to - from) * (along + 0.25i * along .* (1 - along));
    curve = curve(abs(curve - from) > gap & abs(curve - to) > gap);
end

function write(ax, point, words, varargin)
    text(real(point), imag(point), words, 'Parent', ax, 'Interpreter', 'none', varargin{:});
end
