/** What every page does. */

import { wordTimes } from "./time.js";

wordTimes();
setInterval(() => wordTimes("time[data-relative]"), 1000);
