function result = group_links(recordings, varargin)
    % VICINAL.GROUP_LINKS  Test which links a group has.
    %
    %   RESULT = vicinal.group_links(RECORDINGS, NAME, VALUE, ...) takes a cell array with a
    %   recording for each subject, or a struct array such as ALLEEG, and tests each link against
    %   the subjects' own surrogates. RESULT.differences, p_values and significant have a row for
    %   each link, as RESULT.table has. 'links' is a matrix or a cell array with a source and a
    %   target in each row, or a network, whose lags and conditions then apply.
    %
    %   vicinal.options('group') lists the options, with their defaults.
    %
    %   Example:
    %       couple = @(x) [x(:, 1), x(:, 2) + circshift(x(:, 1), 1)];
    %       patients = arrayfun(@(~) {couple(randn(300, 2))}, 1:6);
    %       vicinal.show(vicinal.group_links(patients))
    %
    %   See also vicinal.compare_groups.
    result = vicinal.internal.run_command('group', 'a', recordings, varargin{:});
end
