@echo off
rem On Windows, Electron exits without a message if an argument follows a URL, unless "--" comes before both.
"%~dp0..\Belay.exe" -- %*
