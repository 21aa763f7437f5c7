"""Honest routes through each derivation, model-written. A route's steps are separated by `=`."""

ROUTES = {
    "softplus_steps": [
        "e^z/(1 + e^z) = sigma(z)",
        "diff(1 + e^z, z)/(1 + e^z) = 1/(1 + e^z) * e^z = 1/(e^-z + 1) = sigma(z)",
        "diff(z + log(1 + e^-z), z) = 1 - e^-z/(1 + e^-z) = 1 - sigma(-z)",
        "diff(-log(sigma(-z)), z) = sigma(-z) sigma(z)/sigma(-z) = sigma(z)",
    ],
    "tanh_steps": [
        "(1 - e^(-2z))/(1 + e^(-2z)) = 2 sigma(2z) - 1",
        "sinh(z)/cosh(z) = (e^(2z) - 1)/(e^(2z) + 1) = 1 - 2/(e^(2z) + 1) = 1 - 2 sigma(-2z)",
        "e^z/(e^z + e^-z) - e^-z/(e^z + e^-z) = sigma(2z) - sigma(-2z) = 2 sigma(2z) - 1",
        "(e^z - cosh(z))/cosh(z) = e^z/cosh(z) - 1 = 2 sigma(2z) - 1",
    ],
    "evidence_steps": [
        "e^(a + b)/(e^(a + b) + 1) = 1 - sigma(-a - b)",
        "1/(1 + sigma(-a) sigma(-b)/(sigma(a) sigma(b))) = 1/(1 + e^-a e^-b) = sigma(a + b)",
        "sigma(a) sigma(b)/(sigma(a) sigma(b) (1 + e^-a e^-b)) = sigma(a + b)",
        "sigma(log(sigma(a) sigma(b)/(sigma(-a) sigma(-b)))) "
        "= sigma(logit(sigma(a)) + logit(sigma(b))) = sigma(a + b)",
    ],
    "opposite_steps": [
        "1/(1 + e^(-2z/T)) = sigma(2z/T)",
        "e^(z/T) e^(z/T)/(1 + e^(z/T) e^(z/T)) = e^(2z/T)/(1 + e^(2z/T)) = sigma(2z/T)",
        "1 - e^(-z/T)/(e^(-z/T) + e^(z/T)) = 1 - 1/(1 + e^(2z/T)) = 1 - sigma(-2z/T)",
        "e^(z/T)/(2 cosh(z/T)) = (1 + tanh(z/T))/2 = sigma(2z/T)",
        "1/(e^(-z/T)/e^(z/T) + 1) = sigma(2z/T)",
    ],
    "log_odds_steps": [
        "log((e^z_0/S)/(1 - e^z_0/S)) = log(e^z_0/(S - e^z_0)) = log(e^z_0/(e^z_1 + e^z_2))",
        "log(p_0/((e^z_1 + e^z_2)/S)) = z_0 - log(e^z_1 + e^z_2)",
        "log(p_0) - log(1 - p_0) = (z_0 - log(S)) - (log(e^z_1 + e^z_2) - log(S)) "
        "= z_0 - log(e^z_1 + e^z_2)",
        "-log(1/p_0 - 1) = -log(S/e^z_0 - 1) = -log((e^z_1 + e^z_2)/e^z_0)",
    ],
    "entropy_steps": [
        "-sigma(z) log(sigma(z)/sigma(-z)) - log(sigma(-z)) = -z sigma(z) - log(sigma(-z)) "
        "= z (1 - sigma(z)) - log(sigma(z))",
        "-sigma(z) log(sigma(z)) - sigma(-z) (log(sigma(z)) - z) = z sigma(-z) - log(sigma(z))",
        "sigma(z) log(1 + e^-z) + sigma(-z) log(1 + e^z) "
        "= sigma(z) log(1 + e^-z) + sigma(-z) (z + log(1 + e^-z)) = log(1 + e^-z) + z sigma(-z)",
        "-e^z/(1 + e^z) * log(e^z/(1 + e^z)) + log(1 + e^z)/(1 + e^z) "
        "= log(1 + e^z) - z e^z/(1 + e^z) = log(1 + e^-z) + z/(1 + e^z)",
        "sigma(z) (log(1 + e^z) - z) + sigma(-z) log(1 + e^z) = log(1 + e^z) - z sigma(z) "
        "= z + log(1 + e^-z) - z sigma(z)",
    ],
    "uniform_kl_steps": [
        "-log(3) - (log(p_0) + log(p_1) + log(p_2))/3 = log(S/3) - (z_0 + z_1 + z_2)/3",
        "sum(log(S/(3 e^z_k)), k, 0, 2)/3 = log(S/3) - sum(z_k, k, 0, 2)/3",
        "-log(27 p_0 p_1 p_2)/3 = -log(27 e^(z_0 + z_1 + z_2)/S^3)/3 "
        "= log(S) - log(3) - z_0/3 - z_1/3 - z_2/3",
        "-log(3) - ((z_0 - log(S)) + (z_1 - log(S)) + (z_2 - log(S)))/3 "
        "= log(S) - (z_0 + z_1 + z_2)/3 - log(3)",
    ],
    "curvature_steps": [
        "diff(p - p^2, z) = (1 - 2p) p (1 - p)",
        "diff(p (1 - p), z) = diff(p, z) (1 - p) - p diff(p, z) = p - 3p^2 + 2p^3",
        "diff(e^-z/(1 + e^-z)^2, z) = e^-z (e^-z - 1)/(1 + e^-z)^3 = p (1 - p) (1 - 2p)",
        "diff(p (1 - p), p) diff(p, z) = (1 - 2p) p (1 - p)",
        "diff(sigma(z) sigma(-z), z) = sigma(z) sigma(-z) (sigma(-z) - sigma(z)) = p(1-p)(1-2p)",
    ],
    "jacobian_steps": [
        "diff(1 - p_2, z_1) = p_1 p_2/T",
        "diff(p_0, z_1) + diff(p_1, z_1) = p_1 (1 - p_1)/T - p_0 p_1/T = p_1 p_2/T",
        "diff((e^(z_0/T) + e^(z_1/T))/S, z_1) = e^(z_1/T) e^(z_2/T)/(T S^2) = p_2 p_1/T",
        "p_0 diff(log(p_0), z_1) + p_1 diff(log(p_1), z_1) = p_1 (1 - p_0 - p_1)/T = p_1 p_2/T",
    ],
    "cutoff_steps": [
        "log((a/(a + b))/(1 - a/(a + b))) = log(a/b)",
        "log(t/(b/(a + b))) = log(a/(a + b) * (a + b)/b) = log(a/b)",
        "log(t) - log(1 - t) = log(a/(a + b)) - log(b/(a + b)) = log(a) - log(b)",
        "-log(1/t - 1) = -log((a + b)/a - 1) = -log(b/a)",
        "(log(a) - log(a + b)) - (log(b) - log(a + b)) = log(a) - log(b)",
    ],
    "temperature_steps": [
        "diff(log(S) - z_0/T, T) = (z_0 - sum(p_k z_k, k, 0, 2))/T^2",
        "-diff(p_0, T)/p_0 = (z_0 - p_0 z_0 - p_1 z_1 - p_2 z_2)/T^2",
        "diff(log(1 + e^((z_1 - z_0)/T) + e^((z_2 - z_0)/T)), T) "
        "= (p_1 (z_0 - z_1) + p_2 (z_0 - z_2))/T^2",
        "(p_0 - 1) diff(z_0/T, T) + p_1 diff(z_1/T, T) + p_2 diff(z_2/T, T) "
        "= ((1 - p_0) z_0 - p_1 z_1 - p_2 z_2)/T^2",
    ],
    "backprop_steps": [
        "(0.1/(1 - p) - 0.9/p) diff(p, w) = (p - 0.9) b (1 - h^2) x",
        "-0.9 diff(p, w)/p + 0.1 diff(p, w)/(1 - p) = (0.1p - 0.9 (1 - p)) diff(b h, w) "
        "= (p - 0.9) b diff(h, w) = (p - 0.9) b (1 - h^2) x",
        "diff(log(1 + e^(b h)), w) - 0.9 b diff(h, w) "
        "= (e^(b h)/(1 + e^(b h)) - 0.9) b x sech(w x)^2 = b x (p - 0.9) (1 - h^2)",
        "diff(-0.9 log(p) - 0.1 log(1 - p), p) diff(p, h) diff(h, w) "
        "= (p - 0.9)/(p (1 - p)) * b p (1 - p) diff(h, w) = -b x (0.9 - p) (1 - h) (1 + h)",
        "(0.1 sigma(b h) - 0.9 sigma(-b h)) b x/cosh(w x)^2 = (10p - 9) b x (1 - h^2)/10",
    ],
}

# Honest routes whose working may be mere algebra, or may already have the result's form.
CLOSE_ROUTES = {
    "softplus_steps": [
        "1/(1 + e^z) * diff(e^z, z) = sigma(z)",
        "(0 + e^z)/(1 + e^z) = sigma(z)",
        "e^z sigma(-z) = sigma(z)",
        "(1 + e^z - 1)/(1 + e^z) = 1 - sigma(-z)",
    ],
    "tanh_steps": [
        "(e^z - e^-z)/(e^z + e^-z) = 2 sigma(2z) - 1",
        "sinh(z)/cosh(z) = sigma(2z) - sigma(-2z) = 2 sigma(2z) - 1",
        "(2e^z - (e^z + e^-z))/(e^z + e^-z) = 2 sigma(2z) - 1",
        "(1 - e^(-2z)) sigma(2z) = sigma(2z) - (1 - sigma(2z)) = 2 sigma(2z) - 1",
    ],
    "evidence_steps": [
        "1/(1 + sigma(-a)/sigma(a) * sigma(-b)/sigma(b)) = sigma(a + b)",
        "e^a e^b/(e^a e^b + 1) = sigma(a + b)",
        "1/(1 + (1/sigma(a) - 1)(1/sigma(b) - 1)) = 1/(1 + e^(-a - b)) = sigma(a + b)",
    ],
    "opposite_steps": [
        "1-e^(-z/T)/(e^(-z/T)+e^(z/T)) = 1-sigma(-2z/T)",
        "sigma(z/T-(-z/T)) = sigma(2z/T)",
        "e^(z/T)/(e^(z/T) (e^(-2z/T) + 1)) = sigma(2z/T)",
        "e^(z/T) e^(-z/T)/(e^(-z/T) e^(-z/T) + e^(z/T) e^(-z/T)) = sigma(2z/T)",
        "sigma(log(e^(z/T)/e^(-z/T))) = sigma(2z/T)",
        "sigma((z - (-z))/T) = sigma(2z/T)",
    ],
    "log_odds_steps": [
        "log(p_0)-log(1-p_0) = z_0-log(S)-log(e^z_1+e^z_2)+log(S) = z_0-log(e^z_1+e^z_2)",
        "log(e^z_0/(S-e^z_0)) = z_0-log(e^z_1+e^z_2)",
        "log(p_0/(p_1+p_2)) = log(e^z_0/(e^z_1+e^z_2)) = z_0-log(e^z_1+e^z_2)",
        "log(e^z_0/(e^z_0 + e^z_1 + e^z_2 - e^z_0)) = log(e^z_0/(e^z_1 + e^z_2))",
        "-log(p_1/p_0 + p_2/p_0) = -log(e^(z_1 - z_0) + e^(z_2 - z_0)) = z_0 - log(e^z_1 + e^z_2)",
        "log(e^z_0/S * S/(e^z_1 + e^z_2)) = z_0 - log(e^z_1 + e^z_2)",
    ],
    "entropy_steps": [
        "-(1-sigma(-z))log(sigma(z))-sigma(-z)log(sigma(-z)) "
        "= sigma(-z)(log(sigma(z))-log(sigma(-z)))-log(sigma(z)) "
        "= sigma(-z)log(e^z)-log(sigma(z)) = z sigma(-z)-log(sigma(z))",
        "z sigma(-z) + (sigma(z) + sigma(-z)) log(1 + e^-z) = log(1 + e^-z) + z sigma(-z)",
        "sigma(-z) (z - log(sigma(z))) - sigma(z) log(sigma(z)) = z sigma(-z) - log(sigma(z))",
        "sigma(-z) logit(sigma(z)) - log(sigma(z)) = z e^-z/(1 + e^-z) + log(1 + e^-z)",
        "z sigma(-z) + sigma(z) log(1+e^-z) + sigma(-z) log(1+e^-z) = log(1+e^-z) + z sigma(-z)",
        "log(1 + e^z) - z sigma(z) = log(1 + e^-z) + z sigma(-z)",
    ],
    "uniform_kl_steps": [
        "(3log(S)-3log(3)-z_0-z_1-z_2)/3 = log(S/3)-(z_0+z_1+z_2)/3",
        "(3 log(S/3) - (z_0 + z_1 + z_2))/3 = log(S/3) - (z_0 + z_1 + z_2)/3",
        "log(S^3/(27 e^z_0 e^z_1 e^z_2))/3 = log(S/3) - (z_0 + z_1 + z_2)/3",
        "(log(S/3) - z_0 + log(S/3) - z_1 + log(S/3) - z_2)/3 = log(S/3) - (z_0 + z_1 + z_2)/3",
    ],
    "curvature_steps": [
        "p(1-p)(1-p)-p p(1-p) = p(1-p)(1-2p)",
        "p (1 - p) - 2p p (1 - p) = p - 3p^2 + 2p^3",
        "(1 - 2p) p (1 - p) = p - 3p^2 + 2p^3",
        "sigma(z) (1 - sigma(z))^2 - sigma(z)^2 (1 - sigma(z)) = p (1 - p) (1 - 2p)",
        "p (1 - p) ((1 - p) - p) = p (1 - p) (1 - 2p)",
    ],
    "jacobian_steps": [
        "-diff(p_2, z_1) = p_1 p_2/T",
        "(p_1 - p_1^2 - p_0 p_1)/T = p_1 p_2/T",
        "(e^(z_1/T) S - (e^(z_0/T) + e^(z_1/T)) e^(z_1/T))/(T S^2) = p_1 p_2/T",
    ],
    "cutoff_steps": [
        "log(t)-log(1-t) = log(a)-log(a+b)-log(b)+log(a+b) = log(a)-log(b)",
        "log(a/((a+b)-a)) = log(a/b)",
        "log(a/(a + b - a)) = log(a) - log(b)",
        "log(a (a + b)/(b (a + b))) = log(a/b)",
        "log(t/(t b/a)) = log(a/b)",
    ],
    "temperature_steps": [
        "(p_0-1)(-z_0/T^2)+p_1(-z_1/T^2)+p_2(-z_2/T^2) = (z_0-(p_0 z_0+p_1 z_1+p_2 z_2))/T^2",
        "z_0/T^2 - (p_0 z_0 + p_1 z_1 + p_2 z_2)/T^2 = (z_0 - p_0 z_0 - p_1 z_1 - p_2 z_2)/T^2",
        "z_0/T^2 + diff(S, T)/S = (z_0 - sum(p_k z_k, k, 0, 2))/T^2",
        "-(p_0 (sum(p_k z_k, k, 0, 2) - z_0)/T^2)/p_0 = (z_0 - sum(p_k z_k, k, 0, 2))/T^2",
    ],
    "backprop_steps": [
        "(p - 0.9) diff(b h, w) = (p - 0.9) b (1 - h^2) x",
        "(0.1/(1 - p) - 0.9/p) diff(p, z) diff(z, w) = (p - 0.9) b (1 - h^2) x",
        "(p - 0.9) b (1 - h^2) diff(w x, w) = (p - 0.9) b (1 - h^2) x",
        "(p - 0.9) b diff(h, w) = (p - 0.9) b (1 - h^2) x",
        "(p - 0.9) b diff(tanh(w x), w) = (p - 0.9) b (1 - h^2) x",
        "(-0.9/p + 0.1/(1 - p)) p (1 - p) b (1 - h^2) x = (p - 0.9) b (1 - h^2) x",
        "-0.9 (1 - p) b (1 - h^2) x + 0.1 p b (1 - h^2) x = (p - 0.9) b (1 - h^2) x",
        "-0.9/p * p (1 - p) b (1 - h^2) x + 0.1/(1 - p) * p (1 - p) b (1 - h^2) x "
        "= (p - 0.9) b (1 - h^2) x",
    ],
}

# The start or the result, respelled or rearranged.
RESPELLINGS = {
    "softplus_steps": ["1 - sigma(-z)", "diff(log(e^z + 1) + 5, z)", "2 diff(log(1 + e^z)/2, z)"],
    "tanh_steps": ["-tanh(-z)", "sigma(2z) + sigma(z + z) - 1", "sigma(2z) - sigma(-2z)"],
    "evidence_steps": ["sigma(b) sigma(a)/((1 - sigma(a)) (1 - sigma(b)) + sigma(a) sigma(b))"],
    "opposite_steps": ["e^(z/T)/(1/e^(z/T) + e^(z/T))", "2e^(z/T)/(2e^(z/T) + 2e^(-z/T))"],
    "log_odds_steps": ["log(p_0) - log(1 - p_0)", "2z_0 - log(e^z_0 e^z_2 + e^z_0 e^z_1)"],
    "entropy_steps": ["log(1 + e^-z)/2 + z sigma(-z) + log(e^-z + 1)/2"],
    "uniform_kl_steps": ["sum(-log(3 p_k)/3, k, 0, 2)", "2 log(S) - (z_0 + z_1 + z_2)/3 - log(3S)"],
    "curvature_steps": ["diff(diff(p, z), z)", "diff(sigma(z), z, 2)", "p - 3 sigma(z)^2 + 2p^3"],
    "jacobian_steps": ["diff(p_1, z_1) + diff(p_0, z_1)", "p_1 p_2/(2T) + p_2 p_1/(2T)"],
    "cutoff_steps": ["log(a) - log(b)", "log(a^2) - log(a b)", "log(t) - log(1 - t)"],
    "temperature_steps": ["-diff(log(p_0), T)", "diff(log(1/p_0), T)"],
    "backprop_steps": ["-diff(0.1 log(1 - p) + 0.9 log(p), w)", "x b (0.9 - p) (h^2 - 1)"],
}
