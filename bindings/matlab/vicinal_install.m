function vicinal_install(folder, library)
    % VICINAL_INSTALL  Compile the MEX file, and install the package.
    %
    %   vicinal_install(FOLDER) puts the package +vicinal and the folder trentool into FOLDER. Then
    %   addpath(FOLDER) makes the package known. What is installed does not need the sources.
    %
    %   It needs the C library, which CMake builds in the root of the sources:
    %       cmake -S . -B build && cmake --build build --target vicinal_static
    %   vicinal_install(FOLDER, LIBRARY) takes another file than build/libvicinal.a.
    here = fileparts(mfilename('fullpath'));
    root = fileparts(fileparts(here));
    if nargin < 2
        library = fullfile(root, 'build', 'libvicinal.a');
    end
    % Octave's mex takes no path with a space, so all that it needs is brought to one folder.
    work = tempname();
    mkdir(work);
    copyfile(library, fullfile(work, 'libvicinal.a'));
    copyfile(fullfile(root, 'include', 'vicinal.h'), work);
    copyfile(fullfile(here, 'gateway.c'), work);
    compile_in(work);
    for part = {'+vicinal', 'trentool'}
        destination = fullfile(folder, part{1});
        [~] = mkdir(destination);
        copyfile(fullfile(here, part{1}, '*'), destination);
    end
    movefile(fullfile(work, ['gateway.', mexext]), fullfile(folder, '+vicinal', '+internal'));
    delete(fullfile(work, '*'));
    rmdir(work);
end

function compile_in(folder)
    libraries = {'libvicinal.a'};
    if isunix && ~ismac
        libraries = [libraries, {'-ldl', '-lpthread'}];
    end
    % MATLAB tells of Ctrl-C through its libut.
    if ~exist('OCTAVE_VERSION', 'builtin') && ispc
        libraries{end + 1} = fullfile(matlabroot, 'extern', 'lib', 'win64', 'microsoft', ...
                                      'libut.lib');
    elseif ~exist('OCTAVE_VERSION', 'builtin')
        libraries{end + 1} = '-lut';
    end
    before = cd(folder);
    go_back = onCleanup(@() cd(before));
    mex('-I.', 'gateway.c', libraries{:});
end
