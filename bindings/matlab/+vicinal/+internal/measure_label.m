function label = measure_label(result)
    % What the estimates of a result are, for an axis.
    names = struct('te', 'transfer entropy', 'mi', 'mutual information', ...
                   'ais', 'active information storage');
    label = [names.(result.options.measure), ' (nats)'];
end
