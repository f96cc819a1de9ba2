// Starts following the page. It is a file because the app's preview runs no inline script.
"use strict";

rummy.load("place", "assets/place.js");
