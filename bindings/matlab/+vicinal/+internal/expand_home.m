function file = expand_home(file)
    % The host's own functions take ~ for the home folder, but the library does not.
    if (ischar(file) || isa(file, 'string')) && strncmp(file, '~/', 2) && ~isempty(getenv('HOME'))
        file = char(file);
        file = [getenv('HOME'), file(2:end)];
    end
end
