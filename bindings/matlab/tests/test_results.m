function test_results()
    data = chain(400);
    network = vicinal.infer_network(data, 'max_lag', 2, 'names', {'Fz', 'Cz', 'Pz'});
    assert(isequal(network.adjacency, logical([0, 1, 0; 0, 0, 0; 0, 0, 0])));
    assert(~isempty(regexp(evalc('vicinal.show(network)'), 'Fz +Cz +2 ', 'once')));

    % The arrow's head lies at the target's name.
    ax = vicinal.plot(network);
    head = get(findobj(ax, 'Tag', 'head'), 'Vertices');
    target = get(findobj(ax, 'String', 'Cz'), 'Position');
    assert(norm(head(1, 1:2) - target(1:2)) < 0.3);

    % In a matrix the source is the row.
    clf();
    ax = vicinal.plot(vicinal.pairwise(data, 'delays', 2, 'surrogates', 'auto'));
    cells = get(findobj(ax, 'Type', 'image'), 'CData');
    assert(cells(1, 2) == max(cells(:)));
    mark = findobj(ax, 'Marker', '.');
    assert(isequal([get(mark, 'YData'), get(mark, 'XData')], [1, 2]));

    clf();
    ax = vicinal.plot(vicinal.infer_network([data, randn(400, 18)], 'max_lag', 2, 'targets', 2));
    cells = get(findobj(ax, 'Type', 'image'), 'CData');
    assert(cells(1, 2) > 0.1 && cells(2, 1) == 0);

    together = vicinal.infer_network([data(:, 1), data(:, 1) + data(:, 3)], 'measure', 'mi', ...
                                     'min_lag', 0, 'max_lag', 0);
    assert(isequal(together.adjacency, logical([0, 1; 1, 0])));
    clf();
    assert(isempty(findobj(vicinal.plot(together), 'Tag', 'head')));

    empty = vicinal.infer_network(data(:, [1, 3]), 'max_lag', 2, 'alpha', 1e-6);
    assert(~any(empty.adjacency(:)));
    for result = {network, together, empty}
        vicinal.save_result(result{1}, 'result.json');
        assert(isequaln(vicinal.load_result('result.json'), result{1}));
        vicinal.show(result{1});
        clf();
        vicinal.plot(result{1});
    end
end
