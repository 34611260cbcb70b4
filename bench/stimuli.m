% Psychtoolbox's time for a frame of each stimulus in stimuli.cpp, in linear light with gamma in a
% shader. Given a folder, it also saves a frame of each.
addpath(genpath('/usr/share/psychtoolbox-3'));
Screen('Preference', 'SkipSyncTests', 2);
Screen('Preference', 'VisualDebugLevel', 0);
Screen('Preference', 'Verbosity', 0);
Screen('Preference', 'ConserveVRAM', 64);  % accept a software renderer
PsychImaging('PrepareConfiguration');
PsychImaging('AddTask', 'General', 'NormalizedHighresColorRange');
PsychImaging('AddTask', 'General', 'FloatingPoint32BitIfPossible');
PsychImaging('AddTask', 'FinalFormatting', 'DisplayColorCorrection', 'SimpleGamma');
window = PsychImaging('OpenWindow', 0, 0.5);
PsychColorCorrection('SetEncodingGamma', window, 1 / 2.2);
folder = argv();
degree = 1280 / 40 * 57 * pi / 180;
middle = [640; 480];

function [places, turns] = scattered(count, degree)
  turns = 137.508 * (0:count - 1);
  places = [640; 480] + 14 * degree * sqrt((0.5:count) / count) .* [cosd(turns); -sind(turns)];
end

function rects = around(places, side)
  rects = [places - side / 2; places + side / 2];
end

function texture = filtered_noise(window, side, degree)
  cycles = ifftshift((0:side - 1) - floor(side / 2)) / side * degree;
  frequency = hypot(cycles, cycles');
  field = real(ifft2(fft2(randn(side)) .* (frequency >= 1 & frequency <= 4)));
  texture = Screen('MakeTexture', window, 0.5 + 0.1 * field / std(field(:)), [], [], 1);
end

for times = [1 10]
  zoom = sqrt(times);
  side = round(8 * zoom * degree);
  for kind = {'gabor', 'gabors', 'grating', 'plaid', 'white_noise', 'filtered_noise', 'dots', ...
              'discs', 'rings', 'lines', 'text', 'picture'}
    % All that can be made ahead is, and blending is on only where the stimulus needs it.
    Screen('BlendFunction', window, GL_ONE, GL_ZERO);
    switch kind{1}
      case {'gabor', 'gabors'}
        if strcmp(kind{1}, 'gabor')
          [places, turns, sd, cycles, offset] = deal(middle, 45, 0.8 * zoom * degree, 1, 0.5);
        else
          [places, turns] = scattered(100 * times, degree);
          [sd, cycles, offset] = deal(0.25 * degree, 2, 0);
          Screen('BlendFunction', window, GL_ONE, GL_ONE);
        end
        width = round(8 * sd);
        texture = CreateProceduralGabor(window, width, width, 0, [offset offset offset 0], 1, 0.5);
        rects = around(places, width);
        draw = @(frame) Screen('DrawTextures', window, texture, [], rects, turns, [], [], [], [], ...
          kPsychDontDoRotation, ...
          repmat([14.4 * frame; cycles / degree; sd; 0.4; 1; 0; 0; 0], 1, numel(turns)));
      case {'grating', 'plaid'}
        [turns, offset] = deal(45, 0.5);
        if strcmp(kind{1}, 'plaid')
          [turns, offset] = deal([45 135], 0);
          Screen('BlendFunction', window, GL_ONE, GL_ONE);
        end
        texture = CreateProceduralSmoothedApertureSineGrating(window, side, side, ...
          [offset offset offset 0], side / 2, 0.5, 0.5 * degree, 0, 0);
        rects = around(repmat(middle, 1, numel(turns)), side);
        draw = @(frame) Screen('DrawTextures', window, texture, [], rects, turns, [], [], [], [], [], ...
          repmat([14.4 * frame; 1 / degree; 0.4; 0], 1, numel(turns)));
      case {'white_noise', 'filtered_noise'}
        % Textures made ahead are its fastest way, though its white noise then repeats.
        for sample = 1:8
          if strcmp(kind{1}, 'white_noise')
            textures(sample) = Screen('MakeTexture', window, 0.5 + 0.1 * randn(side), [], [], 1);
          else
            textures(sample) = filtered_noise(window, side, degree);
          end
        end
        draw = @(frame) Screen('DrawTexture', window, textures(mod(frame, 8) + 1), [], [], [], 0);
      case 'dots'
        Screen('BlendFunction', window, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        count = 1000 * times;
        radius = 4.5 * zoom * degree;
        anywhere = @(n) radius * sqrt(rand(1, n)) .* exp(2i * pi * rand(1, n));
        dots = anywhere(count);
        steps = 0.05 * degree * exp(2i * pi * rand(1, count) .* (1:count > count / 2));
      case 'discs'
        rects = around(scattered(12 * times, degree), degree);
        draw = @(frame) Screen('FillOval', window, 1, rects, degree);
      case 'rings'
        rects = around(scattered(12 * times, degree), degree);
        draw = @(frame) Screen('FrameOval', window, 1, rects, 0.1 * degree);
      case 'lines'
        Screen('BlendFunction', window, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        [places, turns] = scattered(100 * times, degree);
        half = degree / 2 * [cosd(turns); -sind(turns)];
        ends = reshape([places - half; places + half], 2, []);
        draw = @(frame) Screen('DrawLines', window, ends, 0.1 * degree, 1, [], 1);
      case 'text'
        Screen('TextFont', window, 'DejaVu Sans');
        Screen('TextSize', window, round(0.8 * degree));
        words = repmat('Press the left key if the stripes lean to the left.\n', 1, 2 * times);
        draw = @(frame) DrawFormattedText(window, words, 'center', 'center', 1, [], [], [], 1.4);
      case 'picture'
        pixels = 0:floor(256 * zoom) - 1;
        texture = Screen('MakeTexture', window, 0.5 + 0.5 * cos(hypot(pixels, pixels') / 9), [], [], 1);
        draw = @(frame) Screen('DrawTexture', window, texture, [], around(middle, side));
    end
    cost = zeros(1, 31);
    for frame = 1:numel(cost)
      start = GetSecs;
      if strcmp(kind{1}, 'dots')
        dots += steps;
        gone = abs(dots) > radius;
        dots(gone) = steps(gone) - dots(gone);
        reborn = mod(frame, 20) + 1:20:count;
        dots(reborn) = anywhere(numel(reborn));
        Screen('DrawDots', window, [real(dots); imag(dots)], 0.1 * degree, 1, middle', 2);
        Screen('DrawDots', window, middle, 0.3 * degree, 0, [], 2);
      else
        draw(frame);
      end
      Screen('Flip', window);
      cost(frame) = GetSecs - start;
    end
    printf('%s %d %.3f\n', kind{1}, times, 1000 * median(cost));
    fflush(stdout);
    if !isempty(folder)
      % Under Xvfb its own reading of the screen is black.
      system(sprintf('import -window root "%s/%s-%d-psychtoolbox.png"', folder{1}, kind{1}, times));
    end
  end
end
Screen('CloseAll');
