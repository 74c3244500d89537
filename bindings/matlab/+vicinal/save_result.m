function save_result(result, file)
    % VICINAL.SAVE_RESULT  Save the result of an analysis or a study.
    %
    %   vicinal.save_result(RESULT, FILE) writes JSON, which vicinal.load_result reads here, in
    %   Python and in R. An older file is replaced only by a whole new one.
    %
    %   Example:
    %       file = [tempname '.json'];
    %       vicinal.save_result(vicinal.pairwise(randn(500, 3)), file);
    %       delete(file);
    %
    %   See also vicinal.load_result.
    vicinal.internal.call_library('save', vicinal.internal.expand_home(file), result);
end
