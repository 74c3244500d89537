function points = same_points(points, queries)
    % TRENTOOL passes its points twice. A Theiler window has no meaning between two different sets.
    if ~isequaln(points, queries)
        error('vicinal:bad_argument', 'the queries must be the points; for others see vicinal.knn');
    end
    points = single(points);
end
