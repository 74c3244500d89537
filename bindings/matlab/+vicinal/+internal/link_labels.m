function labels = link_labels(study)
    % A text for each link of a study.
    labels = study.channels(study.sources);
    joints = {' -> ', ' -- '};
    if ~isequal(study.sources, study.targets)
        labels = strcat(labels, joints(1 + study.undirected), study.channels(study.targets));
    end
end
