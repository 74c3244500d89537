function result = choose_embedding(series, varargin)
    % VICINAL.CHOOSE_EMBEDDING  Choose the history and the step for one channel.
    %
    %   RESULT = vicinal.choose_embedding(SERIES, NAME, VALUE, ...) gives the best RESULT.history
    %   and RESULT.step, and RESULT.scores(history, step) of all.
    %
    %   vicinal.options('embedding') lists the options, with their defaults.
    %
    %   Example:
    %       series = filter(1, [1, -0.5, 0.7], randn(1000, 1));
    %       best = vicinal.choose_embedding(series, 'max_history', 3, 'max_step', 2);
    %       vicinal.plot(best)
    result = vicinal.internal.run_command('embedding', 'series', series, varargin{:});
end
