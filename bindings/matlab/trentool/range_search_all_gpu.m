function counts = range_search_all_gpu(points, queries, radii, theiler, chunks)
    % RANGE_SEARCH_ALL_GPU  Take the place of TRENTOOL's range search on the GPU.
    %
    %   COUNTS = range_search_all_gpu(POINTS, POINTS, RADII, THEILER, CHUNKS) counts each point's
    %   neighbours up to its radius, and at it, within each of CHUNKS equal parts of the rows. As
    %   in TRENTOOL, COUNTS are int32.

    % TRENTOOL subtracts eps from each distance, so a repeated point has a negative radius.
    is_empty = radii < 0;
    radii(is_empty) = 0;
    found = vicinal.range_count(same_points(points, queries), single(radii), 'inclusive', true, ...
                                'theiler', theiler, 'chunks', chunks);
    counts = int32(found.counts);
    counts(is_empty) = 0;
end
