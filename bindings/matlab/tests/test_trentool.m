function test_trentool()
    % The calls are TRENTOOL's: a kNN search, then a count up to the k-th distance less eps.
    [rows, chunks, k, theiler] = deal(60, 3, 4, 2);
    points = single(chain(rows * chunks));
    points(1:5:25, :) = 1; % these have a k-th distance of 0
    [indices, distances] = fnearneigh_gpu(points, points, k, theiler, chunks);
    radii = distances(:, k) - eps('single');
    counts = range_search_all_gpu(points(:, 1:2), points(:, 1:2), radii, theiler, chunks);
    assert(isa(indices, 'int32') && isa(distances, 'single') && isa(counts, 'int32'));
    assert(any(radii < 0));
    for query = 1:rows * chunks
        others = floor((query - 1) / rows) * rows + (1:rows)';
        differences = abs(points(others, :) - points(query, :));
        differences(abs(others - query) <= theiler, :) = Inf;
        [sorted, order] = sort(max(differences, [], 2));
        assert(isequal(distances(query, :), sorted(1:k)'));
        assert(isequal(indices(query, :), order(1:k)' - 1));
        assert(counts(query) == nnz(max(differences(:, 1:2), [], 2) <= radii(query)));
    end
    spaced = single((1:9)');
    at_radius = range_search_all_gpu(spaced, spaced, ones(9, 1), 0, 1);
    assert(isequal(at_radius', [1, 2 * ones(1, 7), 1]));
    assert_fails(@() fnearneigh_gpu(points, -points, k, 0, 1), 'vicinal:bad_argument', 'queries');
end
