function record = as_recording(data)
    % The library's record of samples: a matrix with the trials one below the other, and what else
    % the container knows. Lengths and names are cell arrays, so that one alone is still a list.
    if isnumeric(data) && ismatrix(data)
        record.data = as_columns(data);
    elseif isscalar(data) && all(isfield(data, {'trial', 'label', 'time'}))
        record = from_fieldtrip(data);
    elseif isscalar(data) && all(isfield(data, {'data', 'srate', 'chanlocs', 'xmin'}))
        record = from_eeglab(data);
    elseif isa(data, 'table')
        record.data = table2array(data);
        record.names = data.Properties.VariableNames;
        record.is_table = true;
    elseif iscell(data)
        record = join_trials(cellfun(@as_columns, data, 'UniformOutput', false));
    elseif ndims(data) == 3
        record = join_trials(num2cell(data, [1, 2]));
    else
        record.data = as_columns(data);
    end
end

function data = as_columns(data)
    if isrow(data) && ~ischar(data)
        data = data.';
    end
end

function record = join_trials(trials)
    if any(cellfun('ndims', trials(:)) > 2)
        error('vicinal:bad_argument', 'a cell holds one trial; join epochs with cat(3, ...)');
    end
    % Joining trials of several classes would round them all to the narrowest.
    if ~all(cellfun('isclass', trials(:), 'single'))
        is_number = cellfun(@isnumeric, trials);
        trials(is_number) = cellfun(@double, trials(is_number), 'UniformOutput', false);
    end
    record.data = vertcat(trials{:});
    record.trials = num2cell(cellfun('size', trials(:), 1));
end

function record = from_fieldtrip(raw)
    trials = raw.trial;
    times = raw.time;
    if ~iscell(trials)
        % This is the result of ft_timelockanalysis with keeptrials: trials x channels x time.
        trials = num2cell(permute(trials, [2, 3, 1]), [1, 2]);
        times = repmat({times}, 1, numel(trials));
    end
    record = join_trials(cellfun(@transpose, trials, 'UniformOutput', false));
    record.names = raw.label;
    record.times = [times{:}];
    record.axes_named = true;
    if isfield(raw, 'fsample')
        record.rate = raw.fsample;
    else
        record.rate = (numel(times{1}) - 1) / (times{1}(end) - times{1}(1));
    end
    record.start_time = times{1}(1);
end

function record = from_eeglab(eeg)
    record = join_trials(num2cell(permute(eeg.data, [2, 1, 3]), [1, 2]));
    if isfield(eeg.chanlocs, 'labels') && iscellstr({eeg.chanlocs.labels})
        record.names = {eeg.chanlocs.labels};
    end
    record.axes_named = true;
    record.rate = eeg.srate;
    record.start_time = eeg.xmin;
    if ismatrix(eeg.data) && isfield(eeg, 'event') && isfield(eeg.event, 'type')
        % Where a piece was cut out of continuous data, no lag may reach across the seam. Among
        % events whose types are numbers, EEGLAB can mark one as -99.
        is_seam = cellfun(@(type) isequal(type, 'boundary') || isequal(type, -99), ...
                          {eeg.event.type});
        frames = size(eeg.data, 2);
        seams = min(max(ceil([eeg.event(is_seam).latency]) - 1, 0), frames);
        record.trials = num2cell(diff(unique([0, seams, frames])));
    end
end
