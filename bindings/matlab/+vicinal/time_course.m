function result = time_course(data, varargin)
    % VICINAL.TIME_COURSE  Follow links through the time of a trial.
    %
    %   RESULT = vicinal.time_course(DATA, 'window', W, NAME, VALUE, ...) pools the trials in each
    %   window of W samples. RESULT.estimates, p_values and significant are (link, window).
    %   RESULT.times has each window's middle, in samples after a trial's first, and RESULT.seconds
    %   the same if the rate is known. 'links' is a matrix or a cell array with a source and a
    %   target in each row, or a network, whose lags and conditions then apply.
    %
    %   vicinal.options('time-course') lists the options, with their defaults.
    %
    %   Example:
    %       epochs = randn(40, 2, 30);
    %       epochs(22:40, 2, :) = epochs(22:40, 2, :) + epochs(21:39, 1, :);
    %       course = vicinal.time_course(epochs, 'window', 5, 'links', [1, 2], 'surrogates', 99);
    %       vicinal.plot(course)
    %
    %   See also vicinal.compare_conditions.
    result = vicinal.internal.run_command('time-course', 'data', data, varargin{:});
end
