function result = knn(points, k, varargin)
    % VICINAL.KNN  Find each point's k nearest neighbours.
    %
    %   RESULT = vicinal.knn(POINTS, K, NAME, VALUE, ...) takes a matrix with one point a row.
    %   RESULT.distances and RESULT.indices have a row for each point, with the nearest neighbour
    %   first. A point is not its own neighbour, and among equal distances the lower row wins.
    %
    %   'queries', Q searches around the rows of Q, and leaves no point out. 'indices', false saves
    %   the time of the indices. A place that an 'upper_bound' leaves empty has the distance Inf and
    %   the index 0. The distance is the largest difference over the columns, unless a 'metric' is
    %   given.
    %
    %   vicinal.options('knn') lists the options, with their defaults.
    %
    %   Example:
    %       found = vicinal.knn(rand(1000, 3), 4, 'metric', 'euclidean');
    %       found.indices(1, :)
    %
    %   See also vicinal.range_count.
    result = vicinal.internal.run_command('knn', 'points', points, 'k', k, varargin{:});
end
