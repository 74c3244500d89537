function result = compare_groups(a, b, varargin)
    % VICINAL.COMPARE_GROUPS  Test links for a difference between two groups.
    %
    %   RESULT = vicinal.compare_groups(A, B, NAME, VALUE, ...) takes two cell arrays with a
    %   recording for each subject, or two struct arrays such as ALLEEG. RESULT.differences,
    %   p_values and significant have a row for each link, as RESULT.table has. 'links' is a matrix
    %   or a cell array with a source and a target in each row, or a network, whose lags and
    %   conditions then apply.
    %
    %   vicinal.options('group') lists the options, with their defaults.
    %
    %   Example:
    %       couple = @(x) [x(:, 1), x(:, 2) + circshift(x(:, 1), 1)];
    %       patients = arrayfun(@(~) {couple(randn(300, 2))}, 1:6);
    %       controls = arrayfun(@(~) {randn(300, 2)}, 1:6);
    %       vicinal.plot(vicinal.compare_groups(patients, controls))
    %
    %   See also vicinal.group_links, vicinal.compare_conditions.
    result = vicinal.internal.run_command('group', 'a', a, 'b', b, varargin{:});
end
