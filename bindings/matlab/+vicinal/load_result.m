function result = load_result(file)
    % VICINAL.LOAD_RESULT  Load the result of an analysis or a study.
    %
    %   RESULT = vicinal.load_result(FILE) reads what was saved here, in Python, in R or on the
    %   command line.
    %
    %   Example:
    %       file = [tempname '.json'];
    %       vicinal.save_result(vicinal.pairwise(randn(500, 3)), file);
    %       scan = vicinal.load_result(file);
    %       delete(file);
    %
    %   See also vicinal.save_result.
    result = vicinal.internal.call_library('load', vicinal.internal.expand_home(file));
end
