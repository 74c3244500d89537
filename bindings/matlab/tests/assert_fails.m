function assert_fails(call, identifier, words)
    % The function CALL must raise this error, with these words in its message.
    try
        call();
    catch failure
        assert(strcmp(failure.identifier, identifier), '%s', failure.message);
        assert(~isempty(strfind(failure.message, words)), '%s', failure.message);
        return
    end
    error('there was no error %s', identifier);
end
