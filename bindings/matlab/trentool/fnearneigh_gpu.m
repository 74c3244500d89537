function [indices, distances] = fnearneigh_gpu(points, queries, k, theiler, chunks)
    % FNEARNEIGH_GPU  Take the place of TRENTOOL's kNN search on the GPU.
    %
    %   [INDICES, DISTANCES] = fnearneigh_gpu(POINTS, POINTS, K, THEILER, CHUNKS) searches each of
    %   CHUNKS equal parts of the rows by the max-norm. As in TRENTOOL, DISTANCES are single, and
    %   INDICES are int32 and count from 0 within the chunk. Among equal distances the lower row
    %   wins, where TRENTOOL takes the higher; it makes no use of the indices.
    found = vicinal.knn(same_points(points, queries), k, 'theiler', theiler, 'chunks', chunks);
    indices = int32(found.indices - 1);
    distances = single(found.distances);
end
