// The Ball Sort solver of puzzlepipe, for Unity and other C# projects. It needs the library puzzlepipe_embed.
// See docs/embed.md.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;

namespace Puzzlepipe
{
    /// <summary>A move between two tubes, which count from 0.</summary>
    public struct Move
    {
        public int From;
        public int To;
    }

    /// <summary>What a search found.</summary>
    public sealed class Outcome
    {
        /// <summary>optimal, solved, advice, unsolvable, or unknown if the budget ran out.</summary>
        public string Status;

        /// <summary>The solution, or the advised moves. The first one is the hint.</summary>
        public Move[] Moves;
    }

    public static class BallSort
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "puzzlepipe_embed";
#endif

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr puzzlepipe_solve(byte[] request);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern void puzzlepipe_free(IntPtr reply);

        /// <summary>Solves tubes that list their balls from the bottom, with no padding.</summary>
        /// <param name="pours">Whether a move takes the whole run of a colour, and not one ball.</param>
        /// <exception cref="ArgumentException">The tubes are no valid puzzle.</exception>
        public static Outcome Solve(IEnumerable<IEnumerable<int>> tubes, int capacity, bool pours, int maxStates = 200000)
        {
            var lists = tubes.Select(tube => "[" + string.Join(",", tube.Select(Number)) + "]");
            var reply = Ask(
                "{\"puzzle\":{\"tubes\":[" + string.Join(",", lists) + "],\"capacity\":" + Number(capacity)
                + ",\"rule\":\"" + (pours ? "water" : "ball") + "\"},\"max-states\":" + Number(maxStates) + "}");
            var error = Text(reply, "error");
            if (error != "") throw new ArgumentException(error);
            var moves = Regex.Matches(Text(reply, "solution") + Text(reply, "moves"), @"(\d+)>(\d+)").Cast<Match>();
            return new Outcome
            {
                Status = Text(reply, "status"),
                Moves = moves.Select(move => new Move { From = Tube(move, 1), To = Tube(move, 2) }).ToArray(),
            };
        }

        /// <summary>Sends any request as JSON, such as one with a game's own rules, and gives the reply as JSON.</summary>
        public static string Ask(string request)
        {
            var reply = puzzlepipe_solve(Encoding.UTF8.GetBytes(request + "\0"));
            try
            {
                return Marshal.PtrToStringUTF8(reply);
            }
            finally
            {
                puzzlepipe_free(reply);
            }
        }

        static string Number(int number) => number.ToString(CultureInfo.InvariantCulture);

        static int Tube(Match move, int end) => int.Parse(move.Groups[end].Value, CultureInfo.InvariantCulture) - 1;

        // A reply has these keys only at its top, so no JSON library is needed.
        static string Text(string reply, string key) =>
            Regex.Match(reply, "\"" + key + "\":\"((?:[^\"\\\\]|\\\\.)*)\"").Groups[1].Value;
    }
}
