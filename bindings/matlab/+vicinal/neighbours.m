function result = neighbours(points, radius, varargin)
    % VICINAL.NEIGHBOURS  List each point's neighbours within a radius.
    %
    %   RESULT = vicinal.neighbours(POINTS, RADIUS, NAME, VALUE, ...) takes what vicinal.range_count
    %   does. RESULT.indices has the neighbours' rows, point after point, and those of point i begin
    %   at RESULT.offsets(i). 'distances', true adds RESULT.distances.
    %
    %   vicinal.options('neighbours') lists the options, with their defaults.
    %
    %   Example:
    %       found = vicinal.neighbours(rand(1000, 3), 0.1);
    %       lists = mat2cell(found.indices, diff(found.offsets));
    %       vicinal.show(vicinal.neighbours([0; 1; 5], 2, 'distances', true))
    %
    %   See also vicinal.range_count, vicinal.knn.
    result = vicinal.internal.run_command('neighbours', 'points', points, 'radii', radius(:), ...
                                          varargin{:});
end
