function result = active_information_storage(series, varargin)
    % VICINAL.ACTIVE_INFORMATION_STORAGE  Estimate what a series' past tells of its present.
    %
    %   RESULT = vicinal.active_information_storage(SERIES, NAME, VALUE, ...). RESULT.estimates is
    %   in nats. With 'surrogates', N it is tested, and RESULT.p_values has the p-value.
    %
    %   vicinal.options('ais') lists the options, with their defaults.
    %
    %   Example:
    %       series = filter(1, [1, -0.8], randn(2000, 1));
    %       vicinal.show(vicinal.active_information_storage(series, 'history', 2))
    %
    %   See also vicinal.choose_embedding.
    result = vicinal.internal.run_command('ais', 'series', series, varargin{:});
end
