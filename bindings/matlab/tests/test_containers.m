function test_containers()
    data = chain(400);
    vectors_and_classes(data);
    trials(data);
    fieldtrip(data);
    eeglab(data);
    tables(data);
    options(data);
end

function vectors_and_classes(data)
    storage = @(series) getfield(vicinal.active_information_storage(series), 'estimates');
    assert(storage(data(:, 2)') == storage(data(:, 2)));
    counts = round(1000 * data(:, 2));
    assert(storage(int16(counts)) == storage(counts));
    assert(storage(sparse(counts)) == storage(counts));
    is_high = data(:, 1) > 0;
    assert(isequal(vicinal.mutual_information(data(:, 1), is_high', 'discrete', 2), ...
                   vicinal.mutual_information(data(:, 1), double(is_high), 'discrete', 2)));
    found = vicinal.knn(single(data), 1, 'queries', single(data(7, :)));
    assert(found.indices == 7 && strcmp(found.options.precision, 'float32'));
end

function trials(data)
    expected = vicinal.pairwise(data, 'trials', [150, 250]);
    assert(~isequaln(expected.estimates, getfield(vicinal.pairwise(data), 'estimates')));
    assert(isequaln(vicinal.pairwise({data(1:150, :), data(151:end, :)}), expected));
    assert(isequaln(vicinal.pairwise(cat(3, data(1:200, :), data(201:end, :))), ...
                    vicinal.pairwise(data, 'trials', 2)));
    assert(isequaln(vicinal.pairwise({data}), vicinal.pairwise(data)));
    halves = {data(1:200, 1), data(201:end, 1)};
    assert_fails(@() vicinal.transfer_entropy(halves, {data(1:150, 2), data(151:end, 2)}), ...
                 'vicinal:bad_argument', 'source and target must have as many trials');
end

function fieldtrip(data)
    names = {'Fz'; 'Cz'; 'Pz'};
    time = (0:199) / 250 - 0.2;
    raw = struct('label', {names}, 'fsample', 250, 'time', {{time, time}}, ...
                 'trial', {{data(1:200, :)', data(201:end, :)'}});
    expected = vicinal.pairwise(data, 'trials', 2, 'names', names, 'rate', 250, 'targets', 2);
    assert(isequaln(vicinal.pairwise(raw, 'targets', 'Cz'), expected));
    timelock = struct('label', {names}, 'time', time, 'dimord', 'rpt_chan_time', ...
                      'trial', permute(cat(3, raw.trial{:}), [3, 1, 2]));
    found = vicinal.pairwise(timelock, 'targets', 'Cz');
    assert(isequaln(found.estimates, expected.estimates) && abs(found.options.rate - 250) < 1e-9);
    assert_fails(@() vicinal.pairwise([raw, raw]), 'vicinal:bad_argument', 'real numbers');
    raw.time{2}(101:end) = raw.time{2}(101:end) + 1;
    assert_fails(@() vicinal.pairwise(raw), 'vicinal:bad_data', 'row 301');
end

function eeglab(data)
    names = {'Fz', 'Cz', 'Pz'};
    eeg = struct('data', reshape(single(data'), 3, 100, 4), 'srate', 128, 'xmin', -0.5, ...
                 'chanlocs', struct('labels', names), 'event', []);
    same = @(trials) vicinal.pairwise(single(data), 'trials', trials, 'names', names, 'rate', 128);
    assert(isequaln(vicinal.pairwise(eeg), same(4)));
    eeg.data = single(data');
    assert(isequaln(vicinal.pairwise(eeg), same(1)));
    eeg.event = struct('type', {'boundary', 7, 'boundary'}, 'latency', {0.5, 20, 150.5});
    assert(isequaln(vicinal.pairwise(eeg), same([150, 250])));
    eeg.event = struct('type', {7, -99}, 'latency', {20, 150.5});
    assert(isequaln(vicinal.pairwise(eeg), same([150, 250])));
    for unnamed = {[], struct('labels', {[], [], []})}
        eeg.chanlocs = unnamed{1};
        assert(isequal(getfield(vicinal.pairwise(eeg), 'channels'), {'1'; '2'; '3'}));
    end
end

function tables(data)
    names = {'Time', 'Fz', 'Cz', 'Pz'};
    found = vicinal.pairwise(array2table([(1:400)', data], 'VariableNames', names), 'targets', 3);
    expected = vicinal.pairwise(data, 'names', names(2:end), 'targets', 'Cz');
    assert(isequaln(found.table, expected.table) && strcmp(found.warnings{1}.name, 'time_column'));
    names{1} = 'Epoch';
    found = vicinal.pairwise(array2table([ceil((1:400)' / 100), data], 'VariableNames', names));
    expected = vicinal.pairwise(data, 'names', names(2:end), 'trials', 4);
    assert(isequaln(found.table, expected.table));
end

function options(data)
    expected = vicinal.pairwise(data, 'delays', 1:2, 'k', 5, 'normalise', false);
    settings = struct('delays', int32([1; 2]), 'normalise', 0);
    assert(isequaln(vicinal.pairwise(data, 'k', uint8(5), 'seed', [], settings), expected));
    assert(isequal(vicinal.transfer_entropy(data(:, 1), data(:, 2), 'conditional', []), ...
                   vicinal.transfer_entropy(data(:, 1), data(:, 2))));
    assert(isequal(vicinal.mutual_information(data(:, 1), data(:, 2), 'z', []), ...
                   vicinal.mutual_information(data(:, 1), data(:, 2))));
    assert(isequal(vicinal.knn(data, 1, 'queries', []), vicinal.knn(data, 1)));

    home = getenv('HOME');
    restore = onCleanup(@() setenv('HOME', home));
    setenv('HOME', pwd);
    scan = vicinal.pairwise(data, 'checkpoint', '~/scan.checkpoint');
    vicinal.save_result(scan, '~/scan.json');
    assert(isfile('scan.checkpoint') && isfile('scan.json'));
    assert(isequaln(getfield(vicinal.load_result('~/scan.json'), 'estimates'), scan.estimates));
end
