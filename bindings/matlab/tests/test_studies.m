function test_studies()
    % Fz drives Cz in the second half of each trial.
    rng(1);
    epochs = randn(2, 41, 30);
    epochs(2, 22:41, :) = epochs(2, 22:41, :) + 2 * epochs(1, 21:40, :);
    raw = struct('label', {{'Fz'; 'Cz'}}, 'fsample', 100, 'trial', {num2cell(epochs, [1, 2])}, ...
                 'time', {repmat({(-20:20) / 100}, 1, 30)});
    course_of = @(data, links, varargin) vicinal.time_course(data, 'window', 10, 'links', links, ...
                                                             'surrogates', 99, varargin{:});
    course = course_of(raw, {'Fz', 'Cz'; 'Cz', 'Fz'});
    assert(isequal(course.significant, logical([0, 0, 1, 1; 0, 0, 0, 0])));
    assert(isequaln(course_of(raw, [1, 2; 2, 1]), course));
    assert(isequaln(course_of(raw, {'Fz', 'Cz'}), course_of(raw, [1, 2])));
    marks = get(findobj(vicinal.plot(course), 'Tag', 'significant'), 'XData');
    assert(norm(marks - [0.055, 0.155]) < 1e-9);

    eeg = struct('data', epochs, 'srate', 100, 'xmin', -0.2, ...
                 'chanlocs', struct('labels', {'Fz', 'Cz'}));
    assert(isequaln(course_of(eeg, [1, 2; 2, 1]), course));
    network = vicinal.infer_network(eeg, 'max_lag', 2);
    early = setfield(eeg, 'data', epochs(:, 1:20, :));
    late = setfield(eeg, 'data', epochs(:, 21:40, :));
    contrast = vicinal.compare_conditions(late, early, 'links', network, 'surrogates', 99);
    assert(contrast.significant && contrast.differences > 0);
    subjects = arrayfun(@(i) setfield(eeg, 'data', epochs(:, :, i:6:end)), 1:6);
    group = vicinal.group_links(subjects);
    assert(isequal(group.significant, [true; false]));
    for study = {course, contrast, group}
        vicinal.save_result(study{1}, 'study.json');
        assert(isequaln(vicinal.load_result('study.json'), study{1}));
        assert(~isempty(regexp(evalc('vicinal.show(study{1})'), 'Fz +Cz', 'once')));
        clf();
        vicinal.plot(study{1});
    end

    subjects(4).srate = 250;
    assert_fails(@() vicinal.group_links(subjects), 'vicinal:bad_data', ...
                 '250 samples a second, but a recording has 100');
    raw.time{3} = raw.time{3} + 0.05;
    assert_fails(@() course_of(raw, [1, 2]), 'vicinal:bad_data', 'begin at different times');
    assert(isequaln(course_of(raw, [1, 2; 2, 1], 'start_time', -0.2), course));
end
