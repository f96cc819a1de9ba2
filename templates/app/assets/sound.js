// Playing a tape, in the editor and in the tape room. It opens where it was left.
import { archive, ask, finished } from "./app.js";

/** @typedef {{ sound: string, video: string | null, seconds: number, peaks: string }} Sound */

export const WIND = 5;

/** @param {number} seconds */
export function clock(seconds, places = 0) {
  const scaled = places ? Math.round(seconds * 10 ** places) : Math.floor(seconds);
  const whole = Math.floor(scaled / 10 ** places);
  const two = (/** @type {number} */ number) => String(Math.floor(number)).padStart(2, "0");
  const start = whole < 3600 ? Math.floor(whole / 60) : `${Math.floor(whole / 3600)}:${two((whole / 60) % 60)}`;
  return `${start}:${two(whole % 60)}${places ? `.${String(scaled % 10 ** places).padStart(places, "0")}` : ""}`;
}

/** Returns the seconds of a time such as 1:02:03.5, or NaN. A bare 14.02 could be minutes, so it is none. @param {string} text */
export const secondsIn = (text) => (/^\d+(:[0-5]\d){1,2}(\.\d+)?$/.test(text.trim()) ? text.split(":").reduce((sum, part) => sum * 60 + Number(part), 0) : NaN);

/** @param {string} query @returns {Promise<Sound>} */
export const soundFor = async (query) => finished(await ask(`/tape/ready${query}`, {}));

/** @param {HTMLMediaElement} player @param {Sound} sound */
export function resume(player, sound) {
  const name = `place:${archive}:${sound.sound}`;
  const start = () => {
    player.currentTime = Number(localStorage.getItem(name)) || 0;
    player.ontimeupdate = player.onseeking = () => localStorage.setItem(name, String(player.ended ? 0 : player.currentTime));
  };
  player.ontimeupdate = player.onseeking = null;
  return new Promise((resolve) => {
    if (player.readyState) resolve(start());
    else player.onloadedmetadata = () => resolve(start());
  });
}

/** A play that a pause overtakes is no fault. @param {HTMLMediaElement} player */
export const play = (player) => player.play().catch(() => {});

/** @param {HTMLMediaElement} player */
export const playOrPause = (player) => (player.paused ? play(player) : player.pause());

/** @param {HTMLMediaElement} player @param {number} seconds */
export const wind = (player, seconds) => (player.currentTime = Math.max(0, player.currentTime + seconds));
