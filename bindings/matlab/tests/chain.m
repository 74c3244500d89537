function data = chain(rows)
    % Channel 1 drives channel 2 after two samples, and channel 3 is alone.
    rng(1);
    data = randn(rows, 3);
    data(3:end, 2) = data(3:end, 2) + data(1:end - 2, 1);
end
