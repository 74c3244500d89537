function result = range_count(points, radius, varargin)
    % VICINAL.RANGE_COUNT  Count each point's neighbours within a radius.
    %
    %   RESULT = vicinal.range_count(POINTS, RADIUS, NAME, VALUE, ...) gives in RESULT.counts the
    %   number of other points at a distance below RADIUS, which is one number or one for each
    %   point. 'queries', Q counts around the rows of Q.
    %
    %   vicinal.options('count') lists the options, with their defaults.
    %
    %   Example:
    %       found = vicinal.range_count(rand(1000, 3), 0.1, 'inclusive', true);
    %       mean(found.counts)
    %
    %   See also vicinal.knn.
    result = vicinal.internal.run_command('count', 'points', points, 'radii', radius(:), ...
                                          varargin{:});
end
