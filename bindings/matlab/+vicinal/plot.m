function ax = plot(result, ax)
    % VICINAL.PLOT  Draw the result of an analysis or a study.
    %
    %   AX = vicinal.plot(RESULT) draws into the current axes, and vicinal.plot(RESULT, AX) into AX.
    %
    %     a network      arrows that are labelled with their lags; beyond 20 channels, a matrix
    %     a scan         a matrix of each pair's largest estimate
    %     an embedding   the scores over the history, with a line for each step
    %     a time course  the estimates over time, with dots where they are significant
    %     a comparison   each link's difference, before the band of its null distribution
    %
    %   Example:
    %       data = randn(1000, 3);
    %       data(3:end, 2) = data(3:end, 2) + data(1:end - 2, 1);
    %       vicinal.plot(vicinal.infer_network(data, 'max_lag', 3))
    %
    %   See also vicinal.show.
    if nargin < 2
        ax = newplot();
    end
    switch result.kind
        case 'network'
            if numel(result.channels) <= 20
                vicinal.internal.draw_graph(ax, result);
            else
                vicinal.internal.draw_matrix(ax, result);
            end
        case 'pairwise'
            vicinal.internal.draw_matrix(ax, result);
        case 'embedding'
            vicinal.internal.draw_scores(ax, result);
        case 'time-course'
            vicinal.internal.draw_course(ax, result);
        case 'comparison'
            vicinal.internal.draw_comparison(ax, result);
        otherwise
            error('vicinal:bad_argument', 'a result of %s has no plot', result.kind);
    end
    if nargout == 0
        clear ax;
    end
end
