function result = compare_conditions(a, b, varargin)
    % VICINAL.COMPARE_CONDITIONS  Test links for a difference between two conditions.
    %
    %   RESULT = vicinal.compare_conditions(A, B, NAME, VALUE, ...) takes two recordings, and
    %   exchanges their trials. RESULT.differences, p_values and significant have a row for each
    %   link, as RESULT.table has. 'links' is a matrix or a cell array with a source and a target in
    %   each row, or a network, whose lags and conditions then apply.
    %
    %   vicinal.options('compare') lists the options, with their defaults.
    %
    %   Example:
    %       epochs = randn(40, 2, 30);
    %       epochs(22:40, 2, :) = epochs(22:40, 2, :) + epochs(21:39, 1, :);
    %       contrast = vicinal.compare_conditions(epochs, randn(40, 2, 30), 'surrogates', 99);
    %       vicinal.show(contrast)
    %
    %   See also vicinal.compare_groups, vicinal.time_course.
    result = vicinal.internal.run_command('compare', 'a', a, 'b', b, varargin{:});
end
